<Actor type="Fire" resource="actors\missile.xml">
  <PhysicsComponent>
    <Shape>Box</Shape>
    <Density>steel</Density>
    <RigidBodyTransform>
      <Scale x="8" y="3" z="3"/>
    </RigidBodyTransform>
  </PhysicsComponent>
  <MeshRenderComponent>
    <Mesh>models/ammo/rocket/rocket.md3</Mesh>
  </MeshRenderComponent>
  <RocketFire>
    <Projectile type="4" code="2" explosion="3000"/>
  </RocketFire>
</Actor>
