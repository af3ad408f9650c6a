<Actor type="Map" resource="actors\level.xml">
  <PhysicsComponent>
    <Shape>BSP</Shape>
    <Density>Infinite</Density>
    <Mesh>maps\oa_dm1.bsp</Mesh>
  </PhysicsComponent>
  <MeshRenderComponent>
    <Mesh>maps\oa_dm1.bsp</Mesh>
  </MeshRenderComponent>
</Actor>
