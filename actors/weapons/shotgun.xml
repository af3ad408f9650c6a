<Actor extends="weapons/weapon" classname="weapon_shotgun weapon_supershotgun">
  <MeshRenderComponent Mesh="models/weapons2/shotgun/shotgun.md3"/>
  <Pickup title="Shotgun" icon="icons/iconw_shotgun"/>
  <Weapon slot="3" interval="1s" ammo="shells" ammo_given="10"
    sounds="sound/weapons/shotgun/sshotf1b.wav" crosshair="circle"
    flash="effects/shotgun_flash" kill_message="{attacker} peppered {victim}"/>
  <Hitscan damage="10" pellets="11" spread="700" impact="effects/pellet_impact"/>
</Actor>
