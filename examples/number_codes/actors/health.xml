<Actor type="Health" resource="actors\health.xml">
  <PhysicsComponent>
    <Shape>Trigger</Shape>
    <Density>Infinite</Density>
    <RigidBodyTransform>
      <Scale x="24" y="24" z="24"/>
    </RigidBodyTransform>
  </PhysicsComponent>
  <MeshRenderComponent>
    <Mesh>models/powerups/health/mega_cross.md3</Mesh>
    <Animator><Animation type="18"/></Animator>
  </MeshRenderComponent>
  <HealthPickup>
    <Health code="1" wait="8000" amount="40" maximum="150"/>
  </HealthPickup>
</Actor>
