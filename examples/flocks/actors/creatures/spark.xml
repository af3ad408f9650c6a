<Actor type="Projectile">
  <MotionComponent/>
  <Projectile speed="900" damage="4" fuse="2s" explosion="effects/sparks"/>
  <SphereRenderComponent Radius="4" Color="#fff090"/>
  <TrailRenderComponent Width="6" Life="150ms" Color="#ffe060"/>
</Actor>
