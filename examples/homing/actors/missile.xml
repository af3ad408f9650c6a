<Actor extends="base:projectiles/rocket">
  <Projectile speed="600" damage="70" fuse="6s"/>
  <Splash damage="70"/>
  <Homing turn_rate="120"/>
  <LightRenderComponent Color="#ff4060"/>
  <TrailRenderComponent Width="6" Life="700ms" Color="#ff4060"/>
</Actor>
