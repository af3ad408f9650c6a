<Actor>
  <ParticleEffectRenderComponent Count="10" Speed="140" Life="300ms" Size="4" Gravity="400" Color="#ffe060"/>
</Actor>
