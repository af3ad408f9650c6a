<Actor extends="weapons/weapon" classname="weapon_lightning">
  <MeshRenderComponent Mesh="models/weapons2/lightning/lightning.md3"/>
  <Pickup title="Lightning gun" icon="icons/iconw_lightning"/>
  <Weapon slot="6" interval="50ms" ammo="lightning" ammo_given="100"
    crosshair="dot"
    flash="effects/lightning_gun_flash" kill_message="{attacker} fried {victim}"/>
  <Hitscan damage="8" kind="lightning" reach="768" beam="effects/lightning_beam" impact="effects/lightning_impact"/>
  <Hum idle="sound/weapons/melee/fsthum.wav" firing="sound/weapons/lightning/lg_hum.wav"/>
</Actor>
