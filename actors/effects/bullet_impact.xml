<Actor extends="effects/pellet_impact">
  <BillboardRenderComponent TextureSize="12 12"/>
  <DecalRenderComponent Radius="6"/>
  <AudioComponent Sound="sound/weapons/machinegun/ric1.wav" Volume="0.5"/>
</Actor>
