<Actor type="Projectile" predicted="true">
  <MotionComponent/>
  <Projectile speed="2000" damage="20" fuse="10s" explosion="effects/plasma_impact"/>
  <Splash damage="15" radius="20"/>
  <BillboardRenderComponent Texture="sprites/plasma1" TextureSize="32 32"/>
  <AudioComponent Sound="sound/weapons/plasma/lasfly.wav" Looping="true"/>
</Actor>
