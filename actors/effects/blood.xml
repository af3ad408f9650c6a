<Actor type="Effect">
  <EffectComponent Life="400ms"/>
  <ParticleEffectRenderComponent Texture="bloodTrail" Count="4" Speed="80" Gravity="300" Life="400ms" Size="10" Grow="2"/>
</Actor>
