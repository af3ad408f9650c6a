<Actor type="Effect">
  <EffectComponent Life="100ms"/>
  <ParticleEffectRenderComponent Count="4" Speed="260" Spread="70" Gravity="600" Life="250ms" Size="5" Color="#b0c0ff"/>
  <DecalRenderComponent Texture="gfx/damage/hole_lg_mrk" Radius="12" Life="4s"/>
  <AudioComponent Sound="sound/weapons/lightning/lg_hit.wav" Volume="0.4"/>
</Actor>
