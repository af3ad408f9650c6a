<Actor type="Effect">
  <EffectComponent Life="100ms"/>
  <ParticleEffectRenderComponent Count="6" Life="250ms" Speed="220" Spread="50" Gravity="400" Size="1.2" Color="#ffd890"/>
  <AudioComponent Sound="sound/impacts/metal.wav" Volume="0.5"/>
</Actor>
