<Actor type="Map" resource="actors\level.xml">
  <PhysicsComponent>
    <Shape>BSP</Shape>
    <Density>Infinite</Density>
    <Mesh>maps\range.bsp</Mesh>
  </PhysicsComponent>
  <MeshRenderComponent>
    <Mesh>maps\range.bsp</Mesh>
  </MeshRenderComponent>
</Actor>
