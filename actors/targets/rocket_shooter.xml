<Actor type="Target" classname="shooter_rocket">
  <Shooter projectile="projectiles/rocket" sound="sound/weapons/rocket/rocklf1a.wav"/>
</Actor>
