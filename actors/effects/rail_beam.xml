<Actor type="Effect">
  <EffectComponent Life="500ms"/>
  <BeamRenderComponent Texture="railCore" Width="10" Color="#40ff80" Fade="true"/>
  <ParticleEffectRenderComponent Spacing="12" Speed="14" Life="800ms" Size="2.5" Color="#40ff80"/>
</Actor>
