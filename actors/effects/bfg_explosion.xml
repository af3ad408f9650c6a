<Actor extends="effects/rocket_explosion">
  <EffectComponent Life="600ms"/>
  <BillboardRenderComponent Texture="bfgExplosion"/>
  <ParticleEffectRenderComponent Color="#80ff80"/>
  <LightRenderComponent Color="#66ff66" Shadows="true"/>
  <DecalRenderComponent Radius="32"/>
</Actor>
