<Actor type="Projectile" predicted="true">
  <MotionComponent face_velocity="true"/>
  <Projectile speed="2000" damage="100" fuse="10s" explosion="effects/bfg_explosion"/>
  <Splash damage="100" radius="120"/>
  <MeshRenderComponent Mesh="models/weaphits/bfg.md3"/>
  <LightRenderComponent Color="#66ff66" Radius="200"/>
  <AudioComponent Sound="sound/weapons/rocket/rockfly.wav" Looping="true"/>
</Actor>
