<Actor extends="base:projectiles/grenade">
  <Projectile fuse="60s" bounces="false"/>
  <Sticky/>
  <LightRenderComponent Color="#60ff90" Radius="60"/>
</Actor>
