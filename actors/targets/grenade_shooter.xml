<Actor type="Target" classname="shooter_grenade">
  <Shooter projectile="projectiles/grenade" sound="sound/weapons/grenade/grenlf1a.wav"/>
</Actor>
