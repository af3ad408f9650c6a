<Actor type="Effect">
  <EffectComponent Life="300ms"/>
  <BillboardRenderComponent Texture="sprites/plasma1" TextureSize="24 24" Grow="2" Lift="6" Fade="true"/>
  <ParticleEffectRenderComponent Count="6" Speed="160" Spread="70" Gravity="400" Life="400ms" Size="5" Color="#70a0ff"/>
  <DecalRenderComponent Texture="gfx/damage/plasma_mrk" Radius="16" Life="3s" Color="#8090ff"/>
  <AudioComponent Sound="sound/weapons/plasma/plasmx1a.wav"/>
</Actor>
