<Actor type="Effect">
  <EffectComponent Life="100ms"/>
  <ParticleEffectRenderComponent Count="8" Life="600ms" Speed="130" Spread="60" Gravity="700" Size="1" Bounce="0.4" Color="#c8e8ff"/>
  <AudioComponent Sound="sound/impacts/glass.wav" Volume="0.5"/>
</Actor>
