<Actor extends="weapons/weapon" classname="weapon_railgun">
  <MeshRenderComponent Mesh="models/weapons2/railgun/railgun.md3"/>
  <Pickup title="Railgun" icon="icons/iconw_railgun"/>
  <Weapon slot="7" interval="1.5s" ammo="slugs" ammo_given="10" zoom="0.25"
    sounds="sound/weapons/railgun/railgf1a.wav" crosshair="dot"
    flash="effects/railgun_flash" kill_message="{attacker} ran {victim} through"/>
  <Hitscan damage="100" kind="rail" victims="4" beam="effects/rail_beam" impact="effects/rail_impact"/>
  <Hum idle="sound/weapons/railgun/rg_hum.wav"/>
</Actor>
