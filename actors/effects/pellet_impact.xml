<Actor type="Effect">
  <EffectComponent Life="450ms"/>
  <BillboardRenderComponent Texture="smokePuff" TextureSize="8 8" TextureColor="1 1 1 0.6" Grow="3" Lift="4" Fade="true"/>
  <ParticleEffectRenderComponent Count="5" Speed="220" Spread="50" Gravity="800" Life="450ms" Size="4" Color="#ffd080"/>
  <DecalRenderComponent Texture="gfx/damage/bullet_mrk" Radius="4"/>
</Actor>
