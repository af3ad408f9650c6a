<Actor type="Effect">
  <EffectComponent Life="800ms"/>
  <BillboardRenderComponent Texture="rocketExplosion" TextureSize="90 90" Grow="2" Lift="24" Fade="true"/>
  <ParticleEffectRenderComponent Count="36" Speed="420" Spread="80" Gravity="600" Life="700ms" Size="6" Color="#ffb040"/>
  <LightRenderComponent Color="#ffbf00" Radius="300" Shadows="true"/>
  <DecalRenderComponent Texture="gfx/damage/burn_med_mrk" Radius="64"/>
  <AudioComponent Sound="sound/weapons/rocket/rocklx1a.wav"/>
</Actor>
