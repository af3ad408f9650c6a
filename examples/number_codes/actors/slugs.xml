<Actor type="Ammo" resource="actors\slugs.xml">
  <PhysicsComponent>
    <Shape>Trigger</Shape>
    <Density>Infinite</Density>
    <RigidBodyTransform>
      <Scale x="24" y="24" z="24"/>
    </RigidBodyTransform>
  </PhysicsComponent>
  <MeshRenderComponent>
    <Mesh>models/powerups/ammo/railgunam.md3</Mesh>
    <Animator><Animation type="18"/></Animator>
  </MeshRenderComponent>
  <AmmoPickup>
    <Ammo code="3" wait="8000" amount="7"/>
  </AmmoPickup>
</Actor>
