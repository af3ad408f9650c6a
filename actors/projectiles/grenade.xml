<Actor type="Projectile" predicted="true">
  <MotionComponent gravity="800" bounce="0.65" face_velocity="true"/>
  <Projectile speed="700" damage="100" fuse="2.5s" explosion="effects/grenade_explosion"
    bounces="true" bounce_sound="sound/weapons/grenade/hgrenb1a.wav"/>
  <Splash damage="100" radius="150"/>
  <MeshRenderComponent Mesh="models/ammo/grenade1.md3"/>
  <ParticleEffectRenderComponent Texture="smokePuff" Spacing="30" Life="700ms" Size="10" Grow="4" Color="1 1 1 0.5"/>
</Actor>
