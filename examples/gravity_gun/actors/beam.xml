<Actor type="Effect">
  <EffectComponent Life="40ms"/>
  <BeamRenderComponent Width="5" Color="#ff9030"/>
</Actor>
