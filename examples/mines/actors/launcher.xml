<!-- The Launcher answers to `fire`, and the Detonator to the quiet second mode. -->
<Actor extends="base:weapons/grenade_launcher">
  <MeshRenderComponent Color="#60ff90"/>
  <Pickup title="Mine launcher" spots="weapon_grenadelauncher" share="0.5"/>
  <Weapon interval="400ms" ammo="mines" ammo_given="4" widget="mines" kill_message="{victim} found {attacker}'s mine">
    <Mode action="alt_fire" interval="200ms" cost="0" quiet="true"/>
  </Weapon>
  <Launcher projectile="mine"/>
  <Detonator/>
</Actor>
