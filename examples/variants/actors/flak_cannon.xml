<!-- It takes all of the shotgun's places. Its own Hitscan answers to one mode, and its Launcher to the other. -->
<Actor extends="base:weapons/shotgun">
  <Pickup title="Flak cannon" spots="weapon_shotgun" share="1"/>
  <Weapon kill_message="{attacker} shredded {victim}">
    <Mode action="alt_fire" cost="2" interval="1.2s"/>
  </Weapon>
  <Launcher action="alt_fire" projectile="base:projectiles/plasma" count="6" scatter="5"/>
</Actor>
