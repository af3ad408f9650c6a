<!-- It lies in half of the places where a map has a rocket launcher, and shares that one's ammo and key. -->
<Actor extends="base:weapons/rocket_launcher">
  <MeshRenderComponent Color="#ff8090"/>
  <Pickup title="Homing launcher" spots="weapon_rocketlauncher" share="0.5"/>
  <Weapon interval="1.2s" crosshair="circle"
    kill_message="{victim} could not shake off {attacker}'s missile"/>
  <Launcher projectile="missile"/>
</Actor>
