<Actor type="Effect">
  <EffectComponent Life="60ms"/>
  <BeamRenderComponent Texture="lightningBolt" Width="16"/>
</Actor>
