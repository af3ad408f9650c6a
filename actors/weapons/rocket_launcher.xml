<Actor extends="weapons/weapon" classname="weapon_rocketlauncher">
  <MeshRenderComponent Mesh="models/weapons2/rocketl/rocketl.md3"/>
  <Pickup title="Rocket launcher" icon="icons/iconw_rocket"/>
  <Weapon slot="5" interval="800ms" ammo="rockets" ammo_given="10"
    sounds="sound/weapons/rocket/rocklf1a.wav"
    flash="effects/rocket_launcher_flash" kill_message="{victim} caught {attacker}'s rocket"
    suicide_message="{victim} fired a rocket too close"/>
  <Launcher projectile="projectiles/rocket"/>
</Actor>
