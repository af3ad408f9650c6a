<Actor type="Player" resource="actors\walker.xml">
  <PhysicsComponent>
    <Shape>Controller</Shape>
    <Density>water</Density>
    <RigidBodyTransform>
      <Scale x="28" y="28" z="50"/>
    </RigidBodyTransform>
  </PhysicsComponent>
  <MeshRenderComponent>
    <Mesh>models\players\sarge\lower.md3</Mesh>
  </MeshRenderComponent>
</Actor>
