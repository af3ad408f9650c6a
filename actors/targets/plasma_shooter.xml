<Actor type="Target" classname="shooter_plasma">
  <Shooter projectile="projectiles/plasma" sound="sound/weapons/plasma/hyprbf1a.wav"/>
</Actor>
