<Actor extends="props/flame" classname="light_flame_large_yellow">
  <ParticleEffectRenderComponent Life="750ms" Speed="12" Size="34"/>
</Actor>
