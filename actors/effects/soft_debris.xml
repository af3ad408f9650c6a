<Actor type="Effect">
  <EffectComponent Life="100ms"/>
  <ParticleEffectRenderComponent Count="8" Life="450ms" Speed="110" Spread="25" Gravity="500" Size="2" Color="#786040"/>
  <AudioComponent Sound="sound/impacts/soft.wav" Volume="0.5"/>
</Actor>
