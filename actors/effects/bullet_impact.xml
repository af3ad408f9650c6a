<Actor extends="effects/pellet_impact">
  <BillboardRenderComponent Texture="smokePuff" TextureSize="8 8" TextureColor="1 1 1 0.4" Grow="3" Lift="4" Fade="true"/>
  <DecalRenderComponent Radius="6"/>
  <AudioComponent Sound="sound/weapons/machinegun/ric1.wav" Volume="0.5"/>
</Actor>
