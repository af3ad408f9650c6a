<Actor extends="weapons/weapon" classname="weapon_grenadelauncher">
  <MeshRenderComponent Mesh="models/weapons2/grenadel/grenadel.md3"/>
  <Pickup title="Grenade launcher" icon="icons/iconw_grenade"/>
  <Weapon slot="4" interval="800ms" ammo="grenades" ammo_given="10"
    sounds="sound/weapons/grenade/grenlf1a.wav"
    flash="effects/grenade_launcher_flash" kill_message="{victim} found {attacker}'s grenade"
    suicide_message="{victim} stood on their own grenade"/>
  <Launcher projectile="projectiles/grenade" lift="0.2"/>
</Actor>
