<Actor extends="effects/rocket_explosion">
  <EffectComponent Life="600ms"/>
  <BillboardRenderComponent Texture="grenadeExplosion"/>
</Actor>
