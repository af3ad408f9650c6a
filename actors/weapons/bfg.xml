<Actor extends="weapons/weapon" classname="weapon_bfg">
  <MeshRenderComponent Mesh="models/weapons2/bfg/bfg.md3"/>
  <Pickup title="BFG" icon="icons/iconw_bfg"/>
  <Weapon slot="9" interval="200ms" ammo="bfg" ammo_given="20"
    sounds="sound/weapons/bfg/bfg_fire.wav"
    flash="effects/bfg_flash" kill_message="{attacker} left nothing of {victim}"
    suicide_message="{victim} was too near their own BFG"/>
  <Launcher projectile="projectiles/bfg"/>
  <Hum idle="sound/weapons/bfg/bfg_hum.wav"/>
</Actor>
