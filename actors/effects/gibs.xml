<Actor type="Effect">
  <EffectComponent Life="1s"/>
  <ParticleEffectRenderComponent Texture="bloodTrail" Count="40" Speed="340" Gravity="700" Life="1s" Size="18" Grow="2"/>
  <DecalRenderComponent Texture="bloodMark" Radius="48"/>
  <AudioComponent Sound="sound/player/gibsplt1.wav"/>
</Actor>
