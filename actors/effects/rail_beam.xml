<Actor type="Effect">
  <EffectComponent Life="700ms"/>
  <BeamRenderComponent Texture="railCore" Width="10" Color="#40ff80" Fade="true"/>
  <ParticleEffectRenderComponent Spacing="12" Speed="14" Life="800ms" Size="4" Color="#40ff80"/>
</Actor>
