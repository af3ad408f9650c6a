<Actor>
  <SphereRenderComponent Radius="3.5" Color="#ffb040"/>
  <ParticleEffectRenderComponent Rate="30" Life="400ms" Gravity="-160" Speed="10" Size="7" Grow="0.3" Color="#ff8020"/>
</Actor>
