<Actor type="Projectile" predicted="true">
  <MotionComponent face_velocity="true"/>
  <Projectile speed="900" damage="100" fuse="15s" explosion="effects/rocket_explosion"/>
  <Splash damage="100" radius="120"/>
  <MeshRenderComponent Mesh="models/ammo/rocket/rocket.md3"/>
  <LightRenderComponent Color="#ffbf00" Radius="200" Shadows="true"/>
  <ParticleEffectRenderComponent Texture="smokePuff" Spacing="40" Life="1.2s" Size="14" Grow="5" Color="1 1 1 0.5"/>
  <AudioComponent Sound="sound/weapons/rocket/rockfly.wav" Looping="true"/>
</Actor>
