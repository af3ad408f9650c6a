<Actor type="Effect">
  <EffectComponent Life="400ms"/>
  <ParticleEffectRenderComponent Count="60" Life="1200ms" Speed="220" Spread="180" Gravity="700" Size="5" Bounce="0.3"
                                 Color="#8a7a68"/>
  <AudioComponent Sound="sound/impacts/wood.wav"/>
</Actor>
