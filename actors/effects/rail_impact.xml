<Actor extends="effects/plasma_impact">
  <BillboardRenderComponent TextureColor="#40ff80"/>
  <ParticleEffectRenderComponent Count="16" Color="#40ff80"/>
  <DecalRenderComponent Radius="24" Color="#40ff80"/>
</Actor>
