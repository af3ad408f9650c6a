<Actor type="Effect">
  <EffectComponent Life="100ms"/>
  <ParticleEffectRenderComponent Count="6" Life="500ms" Speed="120" Spread="40" Gravity="600" Size="1.6" Bounce="0.3" Color="#a87840"/>
  <AudioComponent Sound="sound/impacts/wood.wav" Volume="0.5"/>
</Actor>
