<Actor extends="base:effects/rail_beam">
  <BeamRenderComponent Width="6" Color="#ffb040"/>
  <ParticleEffectRenderComponent Color="#ffb040"/>
</Actor>
