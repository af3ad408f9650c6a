<Actor type="Effect">
  <EffectComponent Life="800ms"/>
  <BillboardRenderComponent Texture="rocketExplosion" TextureSize="60 60" Grow="2.4" Lift="16" Fade="true"/>
  <ParticleEffectRenderComponent Count="24" Speed="420" Spread="80" Gravity="600" Life="700ms" Size="3" Color="#ffb040"/>
  <LightRenderComponent Color="#ffbf00" Radius="300"/>
  <DecalRenderComponent Texture="gfx/damage/burn_med_mrk" Radius="64"/>
  <AudioComponent Sound="sound/weapons/rocket/rocklx1a.wav"/>
</Actor>
