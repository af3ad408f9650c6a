<!-- A machinegun that every player starts with, whose second mode fires as the grenade launcher does. -->
<Actor extends="base:weapons/machinegun">
  <Pickup title="Assault rifle"/>
  <Weapon interval="80ms" loadout="true" loadout_ammo="50">
    <Mode action="alt_fire" fires="base:weapons/grenade_launcher" cost="20" interval="1s"/>
  </Weapon>
  <Hitscan damage="6" spread="400"/>
</Actor>
