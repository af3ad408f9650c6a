<Actor type="Effect">
  <EffectComponent Life="300ms"/>
  <ParticleEffectRenderComponent Count="4" Speed="220" Spread="50" Gravity="800" Life="300ms" Size="2" Color="#ffd080"/>
  <DecalRenderComponent Texture="gfx/damage/bullet_mrk" Radius="4"/>
</Actor>
