<Actor extends="weapons/weapon" classname="weapon_plasmagun weapon_nailgun weapon_supernailgun">
  <MeshRenderComponent Mesh="models/weapons2/plasma/plasma.md3"/>
  <Pickup title="Plasma gun" icon="icons/iconw_plasma"/>
  <Weapon slot="8" interval="100ms" ammo="cells" ammo_given="50"
    sounds="sound/weapons/plasma/hyprbf1a.wav"
    flash="effects/plasma_gun_flash" kill_message="{attacker} boiled {victim} away"
    suicide_message="{victim} splashed in their own plasma"/>
  <Launcher projectile="projectiles/plasma"/>
</Actor>
