<Actor extends="base:effects/rail_beam">
  <BeamRenderComponent Color="#ff8020"/>
  <ParticleEffectRenderComponent Color="#ff8020"/>
</Actor>
